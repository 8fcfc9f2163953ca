"""Numbers as a language writes them."""

from decimal import Decimal


class Numbers:
    def __init__(self, decimal: str, thousands: str) -> None:
        self._symbols = str.maketrans({".": decimal, ",": thousands})

    def plain(self, value: float) -> str:
        """Whole from 100 up, and three significant digits below that."""
        if isinstance(value, int) or abs(value) >= 100:
            return f"{round(value):,}".translate(self._symbols)
        return f"{Decimal(f'{value:.3g}'):f}".translate(self._symbols)

    def rough(self, value: float) -> str:
        """Two significant digits, for a figure that is only a guide."""
        return self.plain(value if abs(value) >= 100 else float(f"{value:.2g}"))

    def exact(self, value: float) -> str:
        """Every digit, for a value that the reader may copy, such as a cut."""
        return repr(float(value)).removesuffix(".0").translate(self._symbols)

    def decimal(self, value: Decimal) -> str:
        return f"{value:,f}".translate(self._symbols)

    def fixed(self, value: float) -> str:
        """Two decimals, or more where two would pass for exactly 0 or 1."""
        digits = next((d for d in range(2, 6) if abs(round(value, d)) not in (0, 1) or abs(value) in (0, 1)), 6)
        return f"{value:z,.{digits}f}".translate(self._symbols)

    def pct(self, share: float, digits: int = 0) -> str:
        """A percentage that reads 0% or 100% only when it is exactly that."""
        if share in (0, 1):
            return f"{share:.0%}"
        for shown in range(digits, 3):
            if 0 < round(share * 100, shown) < 100:
                return f"{share * 100:.{shown}f}%".translate(self._symbols)
        return ("<0.01%" if share < 0.5 else ">99.99%").translate(self._symbols)

    def pct1(self, share: float) -> str:
        return self.pct(share, 1)

    def rate(self, share: float) -> str:
        """A percentage that the user gave, without rounding it away."""
        return f"{Decimal(f'{share * 100:.6g}'):f}%".translate(self._symbols)

    def points(self, difference: float) -> str:
        """A difference of two shares, in percentage points."""
        if 0 < abs(difference) < 0.001:
            return self.plain(float(f"{difference * 100:.1g}"))
        return f"{difference * 100:z.1f}".translate(self._symbols)
