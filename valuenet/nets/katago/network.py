"""KataGo's network (Wu 2019, model versions 8 to 17). `reading` makes its layers from a file.

It is a residual trunk like `DualHeadNetwork`'s, but each block normalises before it convolves.
A block may also hold smaller blocks, or be half of a transformer's.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from valuenet.nets.katago.planes import HISTORY, PLANES, RECENT_PASSES
from valuenet.nets.network import Heads, Network

GLOBAL_INPUTS = 19
KOMI, KO_RULE, PASS_ENDS_GAME, KOMI_PARITY = 5, 6, 14, 18  # places among them
POINTS = 20.0  # komi goes in, and the lead usually comes out, in units of this many
LEAD = 2  # its place among the score outputs


def pool(features: Tensor, for_value: bool = False) -> Tensor:
    """Summarise the whole board: (n, channels, size, size) -> (n, 3 * channels)."""
    mean, scale = features.mean((2, 3)), (features.shape[-1] - 14) / 10
    third = mean * (scale**2 - 0.1) if for_value else features.amax((2, 3))
    return torch.cat([mean, mean * scale, third], dim=1)


def global_inputs(planes: Tensor, komi: Tensor, passed: Tensor) -> Tensor:
    """(n, 19): what is true of the whole board. Those for other rules stay 0."""
    inputs = komi.new_zeros(len(komi), GLOBAL_INPUTS)
    inputs[:, :HISTORY] = planes[:, RECENT_PASSES : RECENT_PASSES + HISTORY, 0, 0]
    inputs[:, KOMI] = komi / POINTS
    inputs[:, KO_RULE], inputs[:, KO_RULE + 1] = 1, 0.5  # positional superko
    inputs[:, PASS_ENDS_GAME] = passed
    # Area counts move in steps of 2. This triangular wave is 0 at each komi that allows a draw.
    above_a_draw = (komi.float() - planes.shape[-1] ** 2 + 0.5) % 2
    inputs[:, KOMI_PARITY] = 0.5 - (above_a_draw - 1).abs()
    return inputs


class WholeBoardBias(nn.Module):
    """A convolution, and for each of its channels a bias from a second, pooled convolution."""

    def __init__(self, local: nn.Module, to_pool: nn.Module, to_bias: nn.Module) -> None:
        super().__init__()
        self.local, self.to_pool, self.to_bias = local, to_pool, to_bias

    def forward(self, features: Tensor) -> Tensor:
        return self.with_pooled(features)[0]

    def with_pooled(self, features: Tensor) -> tuple[Tensor, Tensor]:
        pooled = pool(self.to_pool(features))
        return self.local(features) + self.to_bias(pooled)[:, :, None, None], pooled


class Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.change = nn.Sequential(*layers)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.change(features)


class PolicyHead(nn.Module):
    def __init__(self, features: WholeBoardBias, to_moves: nn.Module, to_pass: nn.Module) -> None:
        super().__init__()
        self.features, self.to_moves, self.to_pass = features, to_moves, to_pass

    def forward(self, trunk: Tensor) -> Tensor:
        """(n, size*size + 1) logits."""
        features, pooled = self.features.with_pooled(trunk)
        # Any further channels are policies for other uses.
        moves, passing = self.to_moves(features)[:, 0], self.to_pass(pooled)[:, :1]
        return torch.cat([moves.flatten(1), passing], dim=1)


class ValueHead(nn.Module):
    def __init__(self, layers: Sequence[nn.Module], lead_unit: float) -> None:
        super().__init__()
        self.lead_unit = lead_unit
        self.features, self.hidden, self.to_outcomes, self.to_scores, self.to_ownership = layers

    def forward(self, trunk: Tensor) -> Heads:
        features = self.features(trunk)
        hidden = self.hidden(pool(features, for_value=True))
        win, loss, _no_result = self.to_outcomes(hidden).unbind(1)
        return Heads(
            value=(win - loss) / 2,  # its tanh is P(win) - P(loss)
            ownership=self.to_ownership(features)[:, 0],
            lead=self.lead_unit * self.to_scores(hidden)[:, LEAD],
        )


class KataGoNetwork(Network):
    """suicide_in_areas: it was trained on safe areas found as if suicide were legal."""

    architecture = "katago"
    forward_is_raw = reads_katago_planes = True

    def __init__(
        self,
        from_planes: nn.Module,
        from_globals: nn.Module,
        trunk: nn.Module,
        policy_head: PolicyHead,
        value_head: ValueHead,
        suicide_in_areas: bool,
    ) -> None:
        super().__init__()
        self.suicide_in_areas = suicide_in_areas
        self.remember()
        self.from_planes, self.from_globals, self.trunk = from_planes, from_globals, trunk
        self.policy_head, self.value_head = policy_head, value_head

    def forward(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        """As `DualHeadNetwork`, but `planes` (n, 27 or more, size, size) are `katago_planes`."""
        everywhere = self.from_globals(global_inputs(planes, komi, passed))[:, :, None, None]
        trunk = self.trunk(self.from_planes(planes[:, :PLANES]) + everywhere)
        return self.value_head(trunk)._replace(policy=self.policy_head(trunk))

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        return self(planes, komi, passed)
