"""Make corpus/tour/contexts.json: where each layer of a transformer puts a word, in each of its sentences.

    pip install huggingface_hub numpy onnx onnxruntime 'tokenizers<0.23'
    python scripts/make_contexts.py

The sentences are in corpus/tour/senses.txt. GloveLab itself needs none of these packages but numpy.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
FOLDER = Path(__file__).resolve().parent.parent / "corpus" / "tour"


def open_model() -> onnxruntime.InferenceSession:
    """Return the model, whose outputs are now its rows of the embedding table, and then each layer's."""
    model = onnx.load(hf_hub_download(MODEL, "onnx/model.onnx"))
    nodes = model.graph.node
    table = next(node.output[0] for node in nodes if "embeddings.word_embeddings.weight" in node.input)
    layers = [
        node.output[0]
        for node in nodes
        if any(name.endswith(".output.LayerNorm.bias") and "attention" not in name for name in node.input)
    ]
    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in [table, *layers])
    return onnxruntime.InferenceSession(model.SerializeToString())


def vectors_of(
    word: str, sentence: str, model: onnxruntime.InferenceSession, tokenizer: Tokenizer
) -> np.ndarray:
    """Return (layers + 1, width): the word's vector in the table and after each layer, at length one."""
    encoded = tokenizer.encode(sentence)
    ids = np.array([encoded.ids])
    inputs = {
        "input_ids": ids,
        "attention_mask": np.array([encoded.attention_mask]),
        "token_type_ids": np.zeros_like(ids),
    }
    rows = np.array([output[0, encoded.tokens.index(word)] for output in model.run(None, inputs)], float)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def describe_layers(vectors: np.ndarray) -> list[dict[str, list]]:
    """Return each layer's points and cosines, from vectors of shape (layers + 1, sentences, width).

    The points are a layer's first two principal components, at their true size, so all layers share one
    scale. The senses play no part in that. Each layer is turned to lie as near as it can to the next, and
    the last so that the first sentence is on the left.
    """
    layers, following = [], None
    for rows in vectors[::-1]:
        left, sizes, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
        points = left[:, :2] * sizes[:2]
        if following is None:
            points *= -np.sign(points[0])
        else:
            u, _, vt = np.linalg.svd(points.T @ following)
            points = points @ u @ vt
        following = points
        layers.append(
            {"points": (points.round(3) + 0).tolist(), "cosines": (rows @ rows.T).round(5).tolist()}
        )
    return layers[::-1]


def main() -> None:
    model, tokenizer = open_model(), Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    words: dict[str, dict] = {}
    for line in (FOLDER / "senses.txt").read_text(encoding="utf-8").splitlines():
        word, sense, sentence = line.split("\t")
        entry = words.setdefault(word, {"senses": [], "sentences": []})
        entry["senses"].append(sense)
        entry["sentences"].append(sentence)
    for word, entry in words.items():
        vectors = [vectors_of(word, sentence, model, tokenizer) for sentence in entry["sentences"]]
        entry["layers"] = describe_layers(np.stack(vectors, axis=1))
    text = json.dumps({"model": MODEL, "words": words}, separators=(",", ":"))
    (FOLDER / "contexts.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
