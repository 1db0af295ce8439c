#!/usr/bin/env python3
"""Writes the values that the tests hold the network, the teacher and the encoders to.

They come from other implementations: PyTorch's GRU, the paper's formulas written out token by
token with no batches and no padding, sentence-transformers, and transformers.

usage: scripts/reference-values.py
needs: torch sentence-transformers
"""

import json
import tempfile
from pathlib import Path

import tokenizers
import torch
import transformers
from sentence_transformers import SentenceTransformer
from torch import Tensor

CRATES = Path(__file__).resolve().parent.parent / "crates"
VOCABULARY, EMBEDDING, HIDDEN, TOPIC, ATTENTION, DECISION = 7, 4, 3, 2, 5, 4
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
P, Q = [3, 1, 6, 2], [5, 3]
TEXTS = [
    "Crash when saving a file",
    "NullPointerException in NameNodeProxy.getBlockLocations() after upgrading to 2.7.1",
    "Café menu shows “???” instead of 日本語",
    "The window freezes.\nSteps: open a large note, press Ctrl+S twice, and wait. " * 6,
]
PAIRS = [("window freezes after saving", "saving a file hangs the window"), ("crash", "menu is empty")]

Encoder = transformers.PreTrainedModel
Tokenizer = transformers.PreTrainedTokenizerFast


def flat(tensor: Tensor) -> list[float]:
    return [round(value, 6) for value in tensor.flatten().tolist()]


def network() -> dict[str, object]:
    torch.manual_seed(3)
    embedding = torch.randn(VOCABULARY, EMBEDDING)
    gru = torch.nn.GRU(EMBEDDING, HIDDEN, bidirectional=True)
    w, b = torch.randn(2 * HIDDEN), torch.randn(())
    w1, w2 = 4 * torch.randn(ATTENTION, 2 * HIDDEN), torch.randn(ATTENTION, 2 * HIDDEN)
    layers = [torch.nn.Linear(*sizes) for sizes in [(2 * ATTENTION, DECISION), (DECISION, DECISION), (DECISION, 1)]]

    def read(tokens: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        h = gru(embedding[tokens])[0]
        alpha = torch.stack([torch.tanh(w @ h_i + b) for h_i in h]).softmax(0)
        theta = sum(a * torch.cat([h_i[:TOPIC], h_i[HIDDEN : HIDDEN + TOPIC]]) for a, h_i in zip(alpha, h))
        return h, alpha, theta

    def attend(h: Tensor, alpha: Tensor, other: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        phi = sum(a * h_i for a, h_i in zip(alpha, h)) + sum(h)
        c = [torch.tanh(w1 @ (h_i * other.mean(0))) * torch.tanh(w2 @ phi) for h_i in h]
        beta = torch.stack([c_i.sum() for c_i in c]).softmax(0)
        return phi, beta, sum(beta_i * c_i for beta_i, c_i in zip(beta, c))

    (h_p, alpha_p, theta_p), (h_q, alpha_q, _) = read(P), read(Q)
    (phi_p, beta_p, c_p), (_, beta_q, c_q) = attend(h_p, alpha_p, h_q), attend(h_q, alpha_q, h_p)
    logit = layers[2](layers[1](layers[0](torch.cat([c_p, c_q])).relu()).relu())

    # Burn's linear layers hold the transpose of PyTorch's weights.
    weights = {
        "encoder.embedding.weight": embedding,
        "encoder.input.weight": torch.cat([gru.weight_ih_l0, gru.weight_ih_l0_reverse]).T,
        "encoder.input.bias": torch.cat([gru.bias_ih_l0, gru.bias_ih_l0_reverse]),
        "encoder.recurrent_weight": torch.stack([gru.weight_hh_l0.T, gru.weight_hh_l0_reverse.T]),
        "encoder.recurrent_bias": torch.stack([gru.bias_hh_l0, gru.bias_hh_l0_reverse]),
        "self_attention.score.weight": w,
        "self_attention.score.bias": b,
        "conditional_attention.relevance.weight": w1.T,
        "conditional_attention.memory.weight": w2.T,
    }
    for name, layer in zip(["first", "second", "output"], layers):
        weights |= {f"decision.{name}.weight": layer.weight.T, f"decision.{name}.bias": layer.bias}
    results = dict(h=h_p, alpha=alpha_p, theta=theta_p, phi=phi_p, beta_p=beta_p, beta_q=beta_q, c=c_p, logit=logit)
    return {name: flat(tensor) for name, tensor in (weights | results).items()}


def teacher() -> dict[str, object]:
    vectors = SentenceTransformer(MINILM).encode(TEXTS, convert_to_tensor=True)
    return {text: flat(vector) for text, vector in zip(TEXTS, vectors)}


def encoders() -> dict[str, object]:
    """MiniLM, and a small BERT and XLNet whose weights the test makes up by the same formula."""
    words = sorted({word for pair in PAIRS for text in pair for word in text.split()})
    pieces = ["<unk>", "<sep>", "<cls>", "<pad>", *(f"▁{word}" for word in words)]
    unigram = tokenizers.Tokenizer(tokenizers.models.Unigram([(piece, -1.0) for piece in pieces], 0))
    unigram.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    unigram.post_processor = tokenizers.processors.TemplateProcessing(
        "$A:0 <sep>:0 <cls>:2", "$A:0 <sep>:0 $B:1 <sep>:1 <cls>:2", [("<sep>", 1), ("<cls>", 2)]
    )
    token_list = "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(token_list)
        file.flush()
        word_piece = transformers.BertTokenizerFast(file.name)

    sizes = dict(vocab_size=24, hidden_size=12, num_attention_heads=3, num_hidden_layers=2)
    bert = transformers.BertForPreTraining(transformers.BertConfig(intermediate_size=20, **sizes))
    xlnet = transformers.XLNetLMHeadModel(transformers.XLNetConfig(24, d_model=12, n_layer=2, n_head=3, d_inner=20))
    xlnet_tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=unigram, pad_token="<pad>", padding_side="left")
    return {
        "bert": made_up(bert, word_piece, {"vocab.txt": token_list}),
        "xlnet": made_up(xlnet, xlnet_tokenizer, {"tokenizer.json": unigram.to_str()}),
        MINILM: states(transformers.AutoModel.from_pretrained(MINILM), transformers.AutoTokenizer.from_pretrained(MINILM)),
    }


def made_up(model: Encoder, tokenizer: Tokenizer, files: dict[str, str]) -> dict[str, object]:
    tensors = dict(model.named_parameters())
    for number, tensor in enumerate(tensors.values()):
        angles = (torch.arange(tensor.numel(), dtype=torch.float64) + number) ** 2
        tensor.data = (0.8 * angles.sin()).float().reshape(tensor.shape)
    files = files | {"config.json": json.dumps(model.config.to_diff_dict())}
    shapes = [[name, list(tensor.shape)] for name, tensor in tensors.items()]
    return {"files": files, "tensors": shapes} | states(model.base_model, tokenizer)


def states(model: Encoder, tokenizer: Tokenizer) -> dict[str, object]:
    """The first twelve values of each real token's last state, for both pairs in one padded batch."""
    batch = tokenizer(PAIRS, padding=True, return_token_type_ids=True, return_tensors="pt")
    hidden = model.eval()(**batch).last_hidden_state
    return {"pairs": PAIRS, "states": flat(hidden[batch.attention_mask.bool()][:, :12])}


def write(path: str, values: dict[str, object]) -> None:
    lines = (f"  {json.dumps(key, ensure_ascii=False)}: {json.dumps(value)}" for key, value in values.items())
    (CRATES / path).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    write("core/src/network/reference.json", network())
    write("trainer/src/teacher/reference.json", teacher())
    write("trainer/src/pretrained/reference.json", encoders())
