"""Trains a small PyTorch model on CIFAR-10, or on any records with an `image` and a `label`.

Usage: python train.py DATA, where DATA is a file, or a TFDS split such as cifar10/3.0.2:train.
"""

import io
import sys
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader

import tensorwire as tw


def collate(records: list[dict[str, Any]]) -> tuple[torch.Tensor, torch.Tensor]:
    """It runs in the workers, so they share the decoding of the images."""
    files = [io.BytesIO(record["image"]) for record in records]
    images = np.stack([np.asarray(Image.open(file).convert("RGB")) for file in files])
    labels = np.stack([record["label"] for record in records])
    return torch.from_numpy(images).permute(0, 3, 1, 2) / 127.5 - 1, torch.from_numpy(labels)


def main(source: str) -> None:
    spec = {"image": tw.FixedLenFeature([], "string"), "label": tw.FixedLenFeature([], "int64")}
    data = tw.open(source, spec=spec)
    loader = DataLoader(data, batch_size=32, shuffle=True, num_workers=2, collate_fn=collate)  # type: ignore[arg-type,var-annotated]

    torch.manual_seed(0)
    model = nn.Sequential(
        nn.Conv2d(3, 16, 3),
        nn.ReLU(),
        nn.AdaptiveMaxPool2d(4),
        nn.Flatten(),
        nn.Linear(16 * 4 * 4, 10),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for epoch in range(10):
        total = 0.0
        for images, labels in loader:
            loss = nn.functional.cross_entropy(model(images), labels)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            total += loss.item() * len(labels)
        print(f"epoch {epoch}: loss {total / len(data):.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
