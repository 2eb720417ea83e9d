"""Values and errors on a terminal. A program's text goes in as `Text`, so it is never read as markup."""

from rich import box
from rich.bar import Bar
from rich.console import Console
from rich.table import Table
from rich.text import Text

from oraclelang.errors import OracleLangError
from oraclelang.frontends import tables
from oraclelang.runtime.nesting import Value

_BAR_WIDTH = 30


def show_value(value: Value) -> None:
    console = Console()
    if distribution := tables.distribution(value):
        console.print(_bars(distribution, console.width))
        for remark in distribution.remarks:
            console.print(Text(remark, style="dim"))
    elif (cells := tables.matrix_cells(value)) and _width(cells) <= console.width:
        console.print(_grid(cells))
    else:
        decimal = tables.decimal(value)
        console.print(
            Text.assemble(tables.plain(value), (decimal and f"  ({decimal})", "dim")), soft_wrap=True
        )


def _bars(distribution: tables.Distribution, width: int) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold")
    table.add_column(justify="right", overflow="fold", style="bold")
    table.add_column(overflow="fold", style="dim")
    for row in distribution.rows:
        bar = Bar(1, 0, row.bar, width=min(_BAR_WIDTH, width // 4), color="cyan")
        table.add_row(Text(row.outcome), Text(row.chance), Text(row.decimal), bar)
    return table


def _width(cells: list[list[str]]) -> int:
    return sum(max(map(len, column)) + 3 for column in zip(*cells)) + 1


def _grid(cells: list[list[str]]) -> Table:
    table = Table(show_header=False, box=box.SQUARE, border_style="dim")
    for _ in cells[0]:
        table.add_column(justify="right")
    for row in cells:
        table.add_row(*map(Text, row))
    return table


def show_error(error: OracleLangError) -> None:
    console = Console(stderr=True)
    for index, line in enumerate(str(error).split("\n")):
        style = "bold red" if index == 0 else "green" if line.startswith("hint:") else ""
        console.print(Text(line, style=style), soft_wrap=True)
