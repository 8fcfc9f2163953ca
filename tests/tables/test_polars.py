"""What the readers take for granted in Polars, where it is undocumented or marked unstable."""

import polars as pl

from bot.tables.values import ids


def test_batches_come_in_the_files_order(write):
    path = write("n\n" + "".join(f"{n}\n" for n in range(300_000)))
    batches = list(pl.scan_csv(path).collect_batches(chunk_size=7_000))
    assert len(batches) > 1
    assert pl.concat(batches)["n"].equals(pl.int_range(300_000, eager=True), check_names=False)


def test_lines_keep_their_places_and_lose_their_ends(write):
    content = b'a\r\n\r\n"b\n\nc'
    for lines in (pl.scan_lines(write(content)).collect(), pl.read_lines(content)):
        assert lines.to_series().to_list() == ["a", "", '"b', "", "c"]


def test_a_blank_line_is_a_row_and_skipped_lines_ignore_quotes(write):
    path = write('"title\nmore",x\na,1\n\nb,2\n')
    rows = pl.scan_csv(path, has_header=False, skip_lines=2, infer_schema=False).collect().rows()
    assert rows == [("a", "1"), (None, None), ("b", "2")]


def test_an_id_has_one_key_in_every_frame_and_type():
    def keys(*cells, dtype):
        return pl.DataFrame({"id": cells}, {"id": dtype}).select(ids.key(pl.col("id"))).to_series().to_list()

    assert keys("a7", "b8", dtype=pl.String) == keys("z", "b8", "a7", dtype=pl.Categorical)[:0:-1]
