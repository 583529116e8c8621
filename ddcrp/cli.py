"""The ``ddcrp`` command. The library is imported only once the arguments make sense."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import NoReturn

_DECAYS = "exponential (the default), window, logistic or constant"
_LIKELIHOODS = "gaussian, diagonal, poisson, bernoulli or multinomial (default: suggested by the values)"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"ddcrp: {' '.join(message.split())}\n")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    # The libraries make many objects that last, and searching them for garbage slows a small fit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from ddcrp.files import AmbiguousError

    try:
        _fit(arguments)
    except AmbiguousError as error:
        flag = "--" + error.option.replace("_", "-")
        parser.error(f"{error.cause}. Add " + " or ".join(f"{flag} {answer}" for answer in error.answers))
    except BrokenPipeError:
        # A reader such as `head` has had enough. Without this, Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        parser.error(f"{error.filename or 'The output'}: {error.strerror}")
    except ValueError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="ddcrp", description="Cluster with the distance dependent Chinese restaurant process."
    )
    fit = parser.add_subparsers(required=True, metavar="fit").add_parser(
        "fit",
        help="find the clusters in a table",
        description="Write FILE's rows as CSV, each with its table (cluster) and a confidence. "
        "Columns that you do not name are chosen, and the choice is printed.",
    )
    add, distance = fit.add_argument, fit.add_mutually_exclusive_group().add_argument
    add("file", metavar="FILE", help="a CSV, TSV, text or xlsx file, or - for standard input")
    distance("--time", metavar="COL", help="numbers or dates; links go back in time")
    distance("--coords", nargs=2, metavar="COL", help="positions in the plane")
    distance("--latlon", nargs=2, metavar="COL", help="latitude and longitude, in degrees")
    distance("--edges", metavar="FILE", help="an edge list; distance is the number of hops")
    add("--values", nargs="+", metavar="COL", help="the columns to cluster")
    add("--decay", type=str.lower, metavar="NAME", help=_DECAYS)
    add("--scale", type=float, metavar="X", help="the decay's scale, width or midpoint (default: learned)")
    add("--alpha", type=float, metavar="X", help="the weight of a self-link (default: learned)")
    add("--likelihood", type=_likelihood_name, metavar="NAME", help=_LIKELIHOODS)
    add("--method", type=str.lower, choices=["gibbs", "variational"], default="gibbs")
    add("--draws", type=int, default=1000, metavar="N", help="Gibbs draws for each chain (default: 1000)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same result (default: 0)")
    add("--out", type=Path, metavar="FILE", help="where to write (default: standard output)")
    add("--date-order", choices=["dmy", "mdy"], help="for dates that could be day-first or month-first")
    add("--decimal", choices=["point", "comma"], help="for numbers like 1.234 that could be read either way")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first that holds a table)")
    return parser


def _likelihood_name(text: str) -> str:
    name = text.lower()
    return "diagonal" if name.replace("-", "").replace("_", "") == "diagonalgaussian" else name


def _fit(arguments: argparse.Namespace) -> None:
    from ddcrp import checks, files, fitting

    _check_output(arguments.out, [arguments.file, arguments.edges])
    checks.count("--draws", arguments.draws)
    checks.count("--seed", arguments.seed, least=0)
    names = {field.name for field in fields(fitting.Choices)}
    choices = fitting.Choices(**{name: value for name, value in vars(arguments).items() if name in names})
    source = sys.stdin.buffer.read(files.MAX_BYTES + 1) if arguments.file == "-" else arguments.file
    reading = {"date_order": arguments.date_order, "decimal": arguments.decimal, "sheet": arguments.sheet}
    table = files.read_table(source, strict=False, **reading)
    edges = files.read_edges(arguments.edges, table) if arguments.edges else None
    model = fitting.build_model(table, choices, edges)
    if arguments.method == "variational":
        model.check_variational()
    _tell(f"Read {len(table.frame):,} rows.", *table.notes, *model.describe(), *model.notes)
    answer = fitting.solve(model, arguments.method, draws=arguments.draws, seed=arguments.seed)
    data = files.to_csv(fitting.results_table(table, model, answer.labels, answer.confidence)).encode()
    if arguments.out:
        arguments.out.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    _tell(*answer.summary)


def _check_output(out: Path | None, inputs: list[str | None]) -> None:
    """Find out now, rather than after the sampler has run."""
    if out is None:
        return
    if out.is_dir() or not out.parent.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
        raise ValueError(f"--out {out} is not a file that can be written")
    if out.exists() and any(name and Path(name).exists() and out.samefile(name) for name in inputs):
        raise ValueError(f"--out {out} would overwrite the input")
    if out.suffix.lower() in (".xlsx", ".xls"):
        raise ValueError(f"--out {out} is named like a workbook, but the result is CSV")


def _tell(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
