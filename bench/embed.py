"""Prints how long sentence-transformers takes only to embed the reports of a report file."""

import json
import sys
import time

from sentence_transformers import SentenceTransformer


def seconds_to_embed(path: str) -> float:
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    with open(path, encoding="utf-8") as lines:
        texts = [f"{report['title']}\n{report['body']}" for report in map(json.loads, lines)]
    start = time.monotonic()
    model.encode(texts)
    return time.monotonic() - start


if __name__ == "__main__":
    print(seconds_to_embed(sys.argv[1]))
