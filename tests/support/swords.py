"""Writes a benchmark in SWORDS' format."""

import json


def benchmark(targets):
    """From {id: (text with the target in stars, part of speech, {substitute: labels})}."""
    content = {"contexts": {}, "targets": {}, "substitutes": {}, "substitute_labels": {}}
    for name, (text, pos, rated) in targets.items():
        left, word, right = text.split("*")
        content["contexts"][name] = {"context": left + word + right}
        target = {"context_id": name, "target": word, "offset": len(left), "pos": pos}
        content["targets"][name] = target
        for substitute, labels in rated.items():
            content["substitutes"][name + substitute] = {
                "target_id": name,
                "substitute": substitute,
            }
            content["substitute_labels"][name + substitute] = labels
    return json.dumps(content).encode()
