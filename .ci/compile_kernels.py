"""Fill Numba's cache with the kernels that most chapters and tests share."""

from itertools import islice

import valuenet as vn
from valuenet.go.patterns import load_rollout_policy

games = list(islice(vn.bundled_games(), 2))
position = games[0].position(20)
model = vn.load_model("go9")

vn.measure(model.network, vn.Dataset.from_games(games))
vn.rollout_results(position, 1)
vn.rollout_results(position, 1, policy=load_rollout_policy())
vn.Search(model, vn.SearchSettings(simulations=4, mix=0.5)).run([position])
vn.Player(model).count(games[0].position())
list(vn.search_games(model, range(1), vn.SelfPlaySettings(simulations=2), size=9))
