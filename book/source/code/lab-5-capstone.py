# %% setup
import numpy as np
import torch
from torch import nn

import valuenet as vn
from valuenet.display import show
from valuenet.display.language import t
from valuenet.labs import capstone
from valuenet.labs import capstone_checks as checks
from valuenet.labs.capstone_training import RULES, parameter_count, trial

show.table(
    [t("Parameters"), t("Seconds of CPU time")],
    [[f"{RULES.parameters:,}", f"{60 * RULES.minutes:g}"]],
)


# %% answer-cost
def convolution_cost(inputs, outputs, width):
    """Return the parameters, and the multiplications for one 9×9 position."""
    ### BEGIN SOLUTION
    weights = inputs * outputs * width**2
    return weights + outputs, weights * 81
    ### END SOLUTION


# %% check-cost
checks.check_cost(convolution_cost)

# %% costs
rows = []
for inputs, outputs, width in (49, 32, 5), (49, 32, 1), (32, 32, 3):
    cost = convolution_cost(inputs, outputs, width)
    layer = f"{inputs} → {outputs}, {width}×{width}"
    rows.append([layer, *(f"{number:,}" for number in cost)])
show.table([t("Layer"), t("Parameters"), t("Multiplications")], rows)


# %% answer-design
class Design(nn.Module):
    def __init__(self):
        """Make the layers."""
        super().__init__()
        ### BEGIN SOLUTION
        layers = []
        for inputs, width in (49, 1), (16, 3), (16, 3), (16, 3):
            convolution = nn.Conv2d(inputs, 16, width, padding=width // 2)
            layers += [convolution, nn.BatchNorm2d(16), nn.ReLU()]
        self.trunk = nn.Sequential(*layers)
        self.to_ownership = nn.Conv2d(16, 1, 1)
        self.to_value = nn.Linear(16, 1)
        ### END SOLUTION

    def forward(self, planes):
        """Return values from -1 to 1, and any other heads."""
        ### BEGIN SOLUTION
        features = self.trunk(planes)  # (n, 16, 9, 9)
        ownership = self.to_ownership(features).squeeze(1).tanh()  # (n, 9, 9)
        lead = ownership.sum((1, 2)) / 20
        value = self.to_value(features.mean((2, 3))).squeeze(1) + lead
        return torch.tanh(value), ownership
        ### END SOLUTION


# %% check-design
checks.check_design(Design)


# %% answer-settings
def training_settings():
    """Return the vn.Settings to train your design with."""
    ### BEGIN SOLUTION
    return vn.Settings(batch_size=64, learning_rate=0.01, ownership_weight=4)
    ### END SOLUTION


# %% check-settings
result = trial(Design, training_settings())
checks.check_learning(result)

# %% curve
lines = {
    t("Training"): result["curve"],
    t("Validation, at the end"): result["errors"].mean(),
    t("Always 0"): result["always_zero"].mean(),
}
positions = result["curve_positions"]
show.curves(positions, lines, t("Positions"), t("Mean squared error"))


# %% answer-interval
def gain_interval(old, new):
    """Return the low and high ends of the mean gain's 95% interval."""
    ### BEGIN SOLUTION
    gains = old - new  # (games,)
    margin = 1.96 * gains.std(ddof=1) / np.sqrt(len(gains))
    return gains.mean() - margin, gains.mean() + margin
    ### END SOLUTION


# %% check-interval
checks.check_interval(gain_interval)

# %% gain
low, high = gain_interval(result["always_zero"], result["errors"])
size, error = parameter_count(Design()), result["errors"].mean()
show.table(
    [t("Parameters"), t("Validation MSE"), t("Gain over always 0")],
    [[f"{size:,}", f"{error:.3f}", f"{low:.3f} – {high:.3f}"]],
)


# %% final
def final_score():
    """Train with the whole budget, and score beside the baselines."""
    return capstone.score(Design, training_settings())
