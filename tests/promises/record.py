"""`python -m tests.promises.record` notes a new release's interface, and stores its files."""

import inspect
import json
import re
import shlex
from pathlib import Path

import warodds
from tests.support import EVERY_GAME, ROOT, cli
from warodds import docs
from warodds.cli.app import COMMANDS

HERE = Path(__file__).parent
LINES = {
    "odds --stake 10 --remove Kh": 0,
    "odds --rules repeated-war": 0,
    "dealer --rules player-dealer --stake 300 --surrender-rate 10% --table III": 0,
    "explain": 0,
    "rules": 0,
    "rules standard --commission 0% --commission-on total": 0,
    "compare rtp dealer.edge --decks 1,inf --strategy war --tie-pays 11": 0,
    "formula tie.house_edge --keep tie-pays": 0,
    "solve tie-pays tie.house_edge=0": 0,
    "verify --claim house_edge=2.88% --min-rtp 75% --max-rtp 100% --allow-truncated": 0,
    "verify --claim house_edge=2.33% --strict": 1,
    "verify --rules player-dealer": 1,
    "report --rules player-dealer": 0,
    "report --claim house_edge=9.9%": 1,
    "removal": 0,
    "removal --left 26": 0,
    "seats 2": 0,
    "seats --stakes 10,25 --side tie=1": 0,
    "rounds 10 --streak 3": 0,
    "bankroll 20 --rounds 10 --system martingale": 0,
    "verify {filing}/filing.md --rules {filing}/house.toml --review {filing}/review.toml": 0,
    "rounds 10 --at-least 1 --at-most 1": 0,
    "rounds 1000000 --bet tie": 0,
    "odds --stake 10 --side tie=5": 0,
    "diff standard tie-bonus": 0,
    "compare rtp --vary war.tie=1,2": 0,
    "settle '9h 9s 4c Kd' --stake 10 --side tie=1": 0,
    "audit {examples}/audit/hands.csv --rules tie-bonus": 1,
    "audit {examples}/audit/totals.csv --rules tie-bonus": 0,
    "bankroll 20 --rounds 10 --goal 25": 0,
    "bankroll 20 --bet dealer --risk 5%": 0,
    "shoe --cut 78": 0,
    "odds --only main": 0,
    "odds --decks 0": 2,
    "odds --no-such-option": 2,
    "verify no-such-file.csv": 2,
    "verify --claim nonsense=1": 2,
}


def parameters(function):
    own = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, each.default is each.empty] for each in own]


def public_names():
    named = {f"docs.{name}": getattr(docs, name) for name in docs.__all__}
    named |= {name: getattr(warodds, name) for name in warodds.__all__}
    return {n: parameters(x) if inspect.isfunction(x) else [] for n, x in named.items()}


def options(command):
    return sorted(set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", cli(f"{command} --help"), re.M)))


def keys(data, path=""):
    """The path of every value in a JSON document, with its type."""
    if isinstance(data, dict):
        return {key for name, item in data.items() for key in keys(item, f"{path}/{name}")}
    if isinstance(data, list):
        return {f"{path}[]"}.union(*(keys(item, f"{path}[]") for item in data))
    return {f"{path}: {type(data).__name__}"}


def json_keys(line, code):
    examples = shlex.quote((ROOT / "examples").as_posix())
    line = line.format(examples=examples, filing=f"{examples}/submission")
    printed = cli(f"{line} --format json", code)
    return [] if code == 2 else sorted(keys(json.loads(printed)))


def edges(rules):
    game = warodds.analyse(rules, stake=25)
    names = [f"{bet}.house_edge" for bet in game.wagers] + ["dealer.edge"] * bool(game.rules.dealer)
    return {name: str(game.figure(name)) for name in names}


def write(path, parts):
    """One line to an entry keeps the record short, and its differences readable."""
    texts = (
        f'"{part}": {{\n' + ",\n".join(f"  {json.dumps({k: v})[1:-1]}" for k, v in each.items())
        for part, each in parts.items()
    )
    path.write_text("{" + "\n},\n".join(texts) + "\n}}\n")


if __name__ == "__main__":
    folder = HERE / warodds.__version__
    folder.mkdir(exist_ok=True)
    earlier = {path.read_text("utf-8") for path in HERE.glob("*/rules-*.toml")}
    for source in EVERY_GAME:
        if (text := cli(f"rules {shlex.quote(str(source))} --format toml")) not in earlier:
            (folder / f"rules-{Path(source).stem}.toml").write_text(text, "utf-8")
    rules = {
        path.name: [warodds.load_rules(path).to_dict(), edges(path)]
        for path in sorted(folder.glob("rules-*.toml"))
    }
    claims = {
        path.name: [v.figure for v in warodds.verify_claims(path).verdicts if v.holds]
        for path in sorted(folder.glob("claims-*"))
    }
    write(
        folder / "stored.json", {"rules": rules, "claims": claims} if claims else {"rules": rules}
    )
    interface = {
        "names": public_names(),
        "options": {command.__name__: options(command.__name__) for command in COMMANDS},
        "lines": {line: [code, json_keys(line, code)] for line, code in LINES.items()},
    }
    write(HERE / "interface.json", interface)
