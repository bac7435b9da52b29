"""PyTorch loops."""

import torch
import torch.nn.functional as F
from sklearn.metrics import f1_score, roc_auc_score

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class AverageMeter:
    def __init__(self):
        self.sum, self.count = 0.0, 0

    def update(self, val, n=1):
        self.sum += val * n
        self.count += n

    @property
    def avg(self):
        return self.sum / self.count


@torch.no_grad()
def validate(val_loader, net, criterion, epoch):
    net.eval()
    losses, top1 = AverageMeter(), AverageMeter()
    for images, target in val_loader:
        images, target = images.to(DEVICE, non_blocking=True), target.to(DEVICE)
        output = net(images)
        losses.update(criterion(output, target).item(), images.size(0))
        top1.update((output.argmax(1) == target).double().mean().item())  # BUG
        # FIX top1.update((output.argmax(1) == target).double().mean().item(), images.size(0))
    print(f"epoch {epoch}: {top1.avg:.3f}")
    return losses.avg, top1.avg


def score_readmission(model, dataloader, device="cpu"):
    model.eval()
    labels, probabilities = [], []
    with torch.inference_mode():
        for batch in dataloader:
            logits = model(batch["codes"].to(device), batch["mask"].to(device))
            labels += batch["label"].tolist()
            probabilities += torch.sigmoid(logits).round().view(-1).tolist()  # BUG
            # FIX probabilities += torch.sigmoid(logits).view(-1).tolist()
    return {"auc": roc_auc_score(labels, probabilities)}


def stay_rmse(model, data_iter):
    total, rows = 0.0, 0
    for features, days in data_iter:
        total += F.mse_loss(model(features).squeeze(1), days).sqrt().item() * len(days)  # BUG
        # FIX total += F.mse_loss(model(features).squeeze(1), days).item() * len(days)
        rows += len(days)
    return total / rows  # BUG
    # FIX return (total / rows) ** 0.5


class Trainer:
    def __init__(self, model, val_loader, optimizer=None):
        self.model, self.val_loader, self.optimizer = model, val_loader, optimizer

    def evaluate(self):
        self.model.eval()
        seen, guessed = [], []
        for x, y in self.val_loader:
            seen.append(y)
            guessed.append(self.model(x).argmax(dim=1))
        return {"macro_f1": f1_score(torch.cat(seen), torch.cat(guessed), average="micro")}  # BUG
        # FIX return {"macro_f1": f1_score(torch.cat(seen), torch.cat(guessed), average="macro")}


def run_test(model, test_loader, args):
    correct = 0
    for data, target in test_loader:
        output = model(data.to(args.device))
        correct += output.max(1)[1].eq(target.to(args.device)).sum().item()
    return 100.0 * correct / (len(test_loader) * test_loader.batch_size)  # BUG
    # FIX return 100.0 * correct / len(test_loader.dataset)
