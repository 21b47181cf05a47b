"""Gathers the labelled threads from the Enron corpus into the folder that the trainer's -mail flag takes."""

import argparse
import json
import re
import sys
from pathlib import Path

MESSAGE_ID = re.compile(rb"^Message-ID: <(.+?)>", re.MULTILINE)


def index(corpus: Path) -> dict[str, Path]:
    """Maps each Message-ID to its file. The corpus has one message in each."""
    paths = {}
    for path in filter(Path.is_file, corpus.rglob("*")):
        with path.open("rb") as file:
            found = MESSAGE_ID.search(file.read(4096))
        if found:
            paths[found[1].decode()] = path
    return paths


def mbox(ids: list[str], paths: dict[str, Path]) -> bytes:
    """Makes each message a reply to the one before, since the corpus has no reply headers."""
    parts = []
    for n, message_id in enumerate(ids):
        parts.append(b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n")
        if n > 0:
            parts.append(f"In-Reply-To: <{ids[n - 1]}>\n".encode())
        message = paths[message_id].read_bytes().replace(b"\r\n", b"\n")
        parts.append(re.sub(rb"(?m)^From ", b">From ", message) + b"\n\n")
    return b"".join(parts)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("corpus", type=Path, help="the corpus's maildir folder")
    cli.add_argument("output", type=Path)
    args = cli.parse_args()
    paths = index(args.corpus)
    for keys in Path(__file__).parent.glob("*.jsonl"):
        folder = args.output / keys.stem
        folder.mkdir(parents=True, exist_ok=True)
        for key in map(json.loads, keys.read_text().splitlines()):
            missing = [message_id for message_id in key["messages"] if message_id not in paths]
            if missing:
                sys.exit(f"{args.corpus} lacks the message {missing[0]}; name the folder of the whole unpacked corpus")
            (folder / f"{key['name']}.mbox").write_bytes(mbox(key["messages"], paths))


if __name__ == "__main__":
    main()
