"""Controls on files and pasted tables, with the values that release 0.1.0 posted. Never change one."""

import pytest

from tests.slack.samples import MATRIX, matrix, predictions

PASTED_TABLE = (
    "zeJzt1UEKgCAQAMCvyJ73oFehn3hQdIkgTWyNIPp7vaFDh9rLfGEO2MAaBKadwcJaQ1ZzKONARXnvXQm"
    "Re5ixNkpTZEquGDTfQb-PQf0YLQiCIPyH-2FAyEsjsNw6nRdnIBVQ"
)
ON_A_FILE = [
    (
        predictions(">50K", "<=50K", header="True label,predicted"),
        '{"v":1,"text":"spam actual=\\"True label\\" positive=\\"\\u003e50K\\" lang=en","files":["FILE"],"more":true}',
    ),
    (predictions("dog", "cat"), '{"v":1,"files":["FILE"],"changes":{"positive":"dog"}}'),
    (predictions("1", "0", header="anna,budi"), '{"v":1,"files":["FILE"],"changes":{"actual":"anna"}}'),
    (b",1,0\n1,41,23\n0,12,305\n", '{"v":1,"files":["FILE"],"changes":{"rows":"predicted"}}'),
]


@pytest.mark.parametrize(("content", "value"), ON_A_FILE)
def test_a_button_on_a_file_scores_it_again(person, slack, content, value):
    file = slack.add_file("predictions.csv", content)
    person.mention("", file)
    person.act(person.reply, {"action_id": "show:0", "value": value.replace("FILE", file.id)})
    assert matrix(person.last_reply) == MATRIX


@pytest.mark.parametrize(
    "value", [PASTED_TABLE, '{"v":1,"text":"dropout [[305, 23], [12, 41]] cost=5:1 lang=en","more":true}']
)
def test_a_button_that_carries_a_table_gives_its_counts(person, value):
    person.command("help")
    person.act(person.reply, {"action_id": "show:0", "value": value})
    assert matrix(person.reply) == MATRIX
