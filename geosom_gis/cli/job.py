"""One run of a subcommand: its outputs checked, its input read, and its files written."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from inspect import get_annotations
from pathlib import Path
from typing import Any

import pandas as pd

import geosom_gis as gg
from geosom_gis.analysis import summary
from geosom_gis.cli import options as o
from geosom_gis.cli import partitioned
from geosom_gis.cli.outputs import check_picture, interruptible, picture
from geosom_gis.cli.parsing import flags, indexed, items, library_options
from geosom_gis.errors import GeoSOMError, check_choice
from geosom_gis.files import spreadsheets
from geosom_gis.files.adding import with_columns
from geosom_gis.files.folders import partitions_in
from geosom_gis.files.saved import is_saved
from geosom_gis.files.staging import check_free, check_not_input, staged
from geosom_gis.files.writing import check_output, check_table, write_table
from geosom_gis.progress import bar
from geosom_gis.version import __version__

_FILES = "output", "plot", "report", "save"


class Job:
    """The shared options of a subcommand. Outputs that cannot be written are refused at once."""

    def __init__(self, given: dict[str, Any], defaults: dict[str, Any], makes_result: bool) -> None:
        self._source, self._outputs = (
            _taken(given, o.Source),
            _taken(given, o.Outputs, o.Keeping, o.Picture),
        )
        self._given, self._dividing = given, _taken(given, o.Dividing)
        self.record = dict(given)  # what a lone table says of its making
        self.changed = [name for name, value in given.items() if value != defaults[name]]
        self._inputs = [one for one in (self._source["source"], self._source["table"]) if one]
        self._inputs += partitions_in(self._source["source"])
        options = self._source | self._outputs | given | self._dividing
        self.is_partitioned = partitioned.is_wanted(options, makes_result)
        if not self.is_partitioned:
            self._check_outputs(makes_result)

    def run(self, function: Callable[..., Any]) -> str:
        """Label the areas, in memory or by partitions, write the result, and give its summary."""
        if not self.is_partitioned:
            return self.finish_result(function(self.frame, **self.options))
        files = self._source | self._outputs
        return partitioned.run(function, files, self._given, self._dividing["scheduler"])

    def predict_partitions(self, som: Any) -> str:
        """Write the partitions with their neurons on a saved map."""
        return partitioned.predict(som, self._source | self._outputs, self._dividing["scheduler"])

    @cached_property
    def saved(self) -> Any:
        """The result that INPUT holds, or None if it is a file of areas."""
        path = self._source["source"]
        if not is_saved(path):
            return None
        given = [name for name, value in self._source.items() if value]
        if unused := [
            name for name in [*self.changed, *given] if name not in ("source", "progress")
        ]:
            raise GeoSOMError(f"{path} has its own data and options. Leave out {flags(unused)}.")
        if not isinstance(result := gg.load(path), gg.Partition):
            raise GeoSOMError(f"{path} holds a map, and no regions. Give it to predict.")
        self.record = {k: x for k, x in self.record.items() if k not in self._given}
        self.record["run"] = result.options
        return result

    @cached_property
    def frame(self) -> Any:
        """The areas, read as the options say."""
        given = self._source
        if is_saved(given["source"]):
            raise GeoSOMError(f"{given['source']} is saved work. Give a file of areas here.")
        keys = items([(given["on"] or "").replace("=", ",")])
        frame = gg.read(
            given["source"],
            given["layer"],
            given["table"],
            keys[0] if len(keys) == 1 else keys or None,
            xy=given["xy"] and items([given["xy"]]),
            crs=given["input_crs"],
            na_values=items(given["na_values"]),
            **{name: given[name] for name in ("sheet", "encoding", "decimal")},
        )
        return indexed(frame, given["id_column"])

    @cached_property
    def options(self) -> dict[str, Any]:
        """The library's options."""
        options, blanks = library_options(self._given, self.frame), items(self._source["na_values"])
        return options | ({"na_values": blanks} if blanks else {})  # a saved result keeps them

    def needs_columns(self) -> None:
        """Refuse to go on without --columns."""
        if not self._given["columns"]:
            raise GeoSOMError("Name the columns to group by, as in --columns income,age.")

    def also_reads(self, path: Path) -> None:
        """Keep one more input from being written over."""
        check_not_input([x for name in _FILES if (x := self._outputs.get(name))], [path])

    def labelled(self, labels: Any) -> Any:
        """Give the saved result, or else score the labels in a column."""
        if (labels is None) == (self.saved is None):
            raise GeoSOMError("Give either --labels COLUMN, or as INPUT a result from --save.")
        return self.saved or gg.evaluate(self.frame, labels=labels, **self.options)

    def finish(
        self,
        text: str,
        data: Any,
        table: pd.DataFrame | None = None,
        draw: Callable[[], Any] | None = None,
    ) -> str:
        """Write `table` and the picture, and give `text` or, with --json, `data`."""
        path, overwrite = self._outputs["output"], self._outputs["overwrite"]
        record = json.dumps({"version": __version__, **self.record}, default=lambda file: file.name)
        export = partial(write_table, table, path, overwrite, record)
        return self._written(text, data, draw, {}, export)

    def finish_by_area(
        self,
        table: pd.DataFrame,
        data: Any,
        draw: Callable[[], Any] | None = None,
        text: str | None = None,
    ) -> str:
        """Do as `finish` does for a table by area, which is written beside the input's columns."""
        frame = self.saved._frame if self.saved else self.frame
        listed = table if any(table.index.names) else table.rename_axis("area")
        text = self.as_csv(listed) if text is None else text
        return self.finish(text, data | {"areas": listed}, with_columns(frame, table), draw)

    def as_csv(self, table: pd.DataFrame) -> str:
        """Give a table's text, unless it goes to a file or out as JSON."""
        is_printed = not (self._outputs["output"] or self._outputs["as_json"])
        return spreadsheets.as_csv(table).rstrip("\r\n") if is_printed else ""

    def finish_result(self, result: Any) -> str:
        """Write a whole result, and give its summary."""
        given = self._outputs
        level, makers = given["level"], {}
        with bar("Scoring", 1, self._given["progress"]):
            text, data = summary.as_text(result), summary.as_data(result)
        if given["report"]:
            makers[given["report"]] = lambda to: result.to_html(to, name=given["name"], level=level)
        if given["save"]:
            makers[given["save"]] = result.save
        options = {"overwrite": given["overwrite"], "level": level}
        return self._written(
            text, data, result.plot, makers, lambda: result.to_file(given["output"], **options)
        )

    def _written(
        self,
        text: str,
        data: Any,
        draw: Any,
        makers: dict[Path, Callable[[Path], Any]],
        export: Callable[[], list[Path]],
    ) -> str:
        if plot := self._outputs.get("plot"):
            drawn = picture(draw, plot)
            makers = {plot: lambda to: to.write_bytes(drawn), **makers}
        with interruptible(), ExitStack() as pending:  # the others move in only once the data has
            for path, make in makers.items():
                make(pending.enter_context(staged(path)))
            files = export() if self._outputs["output"] else []
        written = [str(file) for file in [*files, *makers]]
        if self._outputs["as_json"]:
            return json.dumps(data | {"files": written}, indent=2, default=_records)
        return "\n\n".join(filter(None, [text, f"Wrote {', '.join(written)}" * bool(written)]))

    def _check_outputs(self, makes_result: bool) -> None:
        given, overwrite = self._outputs, self._outputs["overwrite"]
        others = [given[name] for name in _FILES[1:] if given.get(name)]
        check_not_input(others, self._inputs)
        check_picture("--plot", given.get("plot"), overwrite)
        check_free(others, overwrite)
        check_choice("--level", given.get("level", "areas"), ["areas", "regions"])
        exported = []
        if given["output"]:
            check = check_output if makes_result else check_table
            exported = check(given["output"], overwrite=True)
            check_not_input(exported, self._inputs)
            check(given["output"], overwrite)
        if len({path.resolve() for path in [*others, *exported]}) < len(others) + len(exported):
            raise GeoSOMError("Two outputs have the same name. Give each its own file.")


def _taken(given: dict[str, Any], *groups: type) -> dict[str, Any]:
    names = [name for group in groups for name in get_annotations(group)]
    return {name: given.pop(name) for name in names if name in given}


def _records(value: Any) -> Any:
    """Write a table as a list of rows, with its index if that has a name."""
    if not isinstance(value, pd.DataFrame):
        return value.item() if hasattr(value, "item") else str(value)
    table = value.reset_index(drop=not any(value.index.names), allow_duplicates=True)
    options = {"double_precision": 15, "date_format": "iso", "default_handler": str}
    return json.loads(table.to_json(orient="records", **options))
