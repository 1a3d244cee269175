"""Finding the moves that are to blame for the falls in a game's graphs.

The network zigzags in a fight, and may see a blunder only after the reply. So the moves that look
worst are only suspects, and a search before and after each decides. Some losses show later still:
the rules find the dead ladders, and any other lasting fall is followed back through the moves.
"""

from collections.abc import Iterable

from valuenet.go.coordinates import from_vertex
from valuenet.go.dead_ladders import dead_ladder_moves
from valuenet.go.game import Game
from valuenet.nets.judges import Judge
from valuenet.review.judging import Judgement, black_signs
from valuenet.review.lines import Line, LineFinder
from valuenet.review.turning_points import TurningPoint, most_decisive, severity

MOST_LADDERS = MOST_FALLS = 3
LOOK_BACK = 8  # moves
CONFIRMED = 1.0  # the severity that must be left once the preferred move has been tried
SEEN_UNSEARCHED = 0.5  # the severity that the network alone must give a mistake,
GRAVE_IF_UNSEEN = 2.0  # or else the search must give it this
SHARED_BLAME = 0.5  # a fall with a loss of this severity in it is not one move's doing
SLIP_POINTS = 5.0  # a game with no graver mistake has its losses of this many points named


class Inquiry:
    """Positions go by the number of moves played, so move n leads from position n - 1 to n.

    The judgement's values and leads are replaced by the search's, wherever it has looked.
    """

    def __init__(self, game: Game, judgement: Judgement, judge: Judge, finder: LineFinder) -> None:
        self.game = game
        self.judge = judge
        self.finder = finder
        self.positions = [position.without_passes() for position in judgement.positions]
        self.values, self.leads = judgement.values, judgement.leads
        self.sides = black_signs(game)
        self.lines: dict[int, Line] = {}  # by position
        self.set_up = {stone.after_moves for stone in game.setup}
        # What happens across any other move is not that move's doing.
        self.judged = set(range(game.placing_moves + 1, len(self.positions))) - self.set_up
        self.running = set(filter(self._runs_dead_ladder, self.judged))
        self.unseen = {move for move in self.judged if self._fall(move, move) < SEEN_UNSEARCHED}
        self.costly = {
            move for move in self.judged if (self._points_lost(move, move) or 0) >= SLIP_POINTS
        }

    def turning_points(self, suspect_count: int) -> list[TurningPoint]:
        """A handicap game is often decided from the start, and has only slips to learn from."""
        named = most_decisive(self._mistakes(suspect_count), self.game, self._confirms)
        return named or most_decisive(self._slips(), self.game, self._confirms_slip)

    def _mistakes(self, suspect_count: int) -> list[TurningPoint]:
        ladders = self._ladders()
        inside = {move for first, last in ladders for move in range(first, last + 1)}
        moves = sorted(self.judged - inside, key=lambda move: (-self._suspicion(move), move))
        chases = {last + 1 for _, last in ladders} & (self.judged - inside)  # it may be let out
        suspects = ladders + [(move, move) for move in sorted({*moves[:suspect_count], *chases})]
        self._search(number for first, last in suspects for number in (first - 1, last))
        points = [self._point(first, self.lines[first - 1], last) for first, last in suspects]
        found = list(filter(self._is_mistake, points))

        explained = inside | {point.move for point in found}
        for _ in range(MOST_FALLS):
            fall = self._worst_fall(explained)
            if fall is None:
                break
            explained |= set(range(fall[0], fall[1] + 1))
            if cause := self._cause(*fall):
                found.append(cause)
        return found

    def _confirms(self, point: TurningPoint) -> bool:
        """Searches are noisy, so a slight loss needs the network's word too.

        A search can also overrate its own choice, so that move is played and searched.
        """
        if point.runs_ladder:
            return True  # the rules have confirmed it
        if point.move in self.unseen and point.severity < GRAVE_IF_UNSEEN:
            return False
        if point.seen_at or point.variation != self.lines[point.move - 1].moves:
            return True  # `_cause` has tried the better move
        return self._tried(point.move).severity >= CONFIRMED

    def _slips(self) -> list[TurningPoint]:
        """The smaller losses of points that both the network and the searches so far have seen."""
        searched = {move for move in self.lines if move - 1 in self.lines}
        moves = sorted((self.costly & searched) - self.running)
        points = [self._point(move, self.lines[move - 1], move) for move in moves]
        return list(filter(self._is_slip, points))

    def _confirms_slip(self, point: TurningPoint) -> bool:
        return self._is_slip(self._tried(point.move))

    def _tried(self, move: int) -> TurningPoint:
        """A move's loss, once the preferred move has been played and searched."""
        tried = self.finder.followed(self.positions[move - 1], self.lines[move - 1], 1)
        return self._point(move, tried, move)

    def _runs_dead_ladder(self, move: int) -> bool:
        played = from_vertex(self.game.moves[move - 1], self.game.size)
        is_answered = self.sides[move] != self.sides[move - 1]
        return bool(is_answered and dead_ladder_moves(self.positions[move - 1])[played])

    def _ladders(self) -> list[tuple[int, int]]:
        """The runner's first and last move in each of the longest dead ladders."""
        firsts: dict[int, int] = {}  # by last move
        for move in sorted(self.running):
            goes_on = move - 1 in self.judged and move - 2 in firsts
            firsts[move] = firsts.pop(move - 2) if goes_on else move
        ladders = [(first, last) for last, first in firsts.items()]
        return sorted(ladders, key=lambda ladder: ladder[0] - ladder[1])[:MOST_LADDERS]

    def _suspicion(self, move: int) -> float:
        """The severity of the player's loss, at once or with the reply."""
        ends = (move, move + 1) if move + 1 in self.judged else (move,)
        return max(self._fall(move, end) for end in ends)

    def _fall(self, move: int, end: int) -> float:
        """The severity of what a move's player loses from before it to the position `end`."""
        turn = self.sides[move - 1] * self.sides[end]
        lost = self._points_lost(move, end)
        return float(severity(self.values[move - 1], turn * self.values[end], lost))

    def _points_lost(self, move: int, end: int) -> float | None:
        turn = self.sides[move - 1] * self.sides[end]
        return None if self.leads is None else self.leads[move - 1] - turn * self.leads[end]

    def _worst_fall(self, explained: set[int]) -> tuple[int, int] | None:
        """The first and last move of a grave loss that lasts, and that no known mistake is in."""
        worst, fall = 1.0, None
        for first in sorted(self.judged):
            for last in range(first, first + LOOK_BACK):
                if last not in self.judged or last in explained:
                    break
                if self.sides[last] == self.sides[last - 1]:  # a turn was skipped
                    break
                ends = (last, last + 1) if last + 1 in self.judged else (last,)
                lasting = min(self._fall(first, end) for end in ends)
                if lasting > worst:
                    worst, fall = lasting, (first, last)
        return fall

    def _cause(self, first: int, last: int) -> TurningPoint | None:
        """Go back through a player's moves, to the last one at which the loss could be avoided."""
        self._search([last])
        for move in reversed(range(first, last + 1, 2)):
            self._search([move - 1])
            position, played = self.positions[move - 1], self.game.moves[move - 1]
            other: Line | None = self.lines[move - 1]
            was_liked = self.lines[move - 1].moves[0] == played
            if was_liked:
                is_grave = self._fall(move, last) >= 1
                other = self.finder.best_without(position, played) if is_grave else None
            if other is None:
                continue
            if self._is_mistake(self._point(move, other, last)):
                # The same loss may lie in wait there, so look as far ahead as the game went.
                other = self.finder.followed(position, other, last - move + 1)
            point = self._point(move, other, last)
            if self._is_mistake(point):
                return point if point.after <= point.before else None  # it paid points for a chance
            if not was_liked and point.severity >= SHARED_BLAME:
                break
        return None

    def _search(self, numbers: Iterable[int]) -> None:
        new = sorted(set(numbers) - self.lines.keys())
        plain = [number for number in new if number not in self.running]
        lines = self.finder.best([self.positions[number] for number in plain])
        self.lines.update(zip(plain, lines, strict=True))
        for number in new:
            if number in self.running:
                runner = self.game.moves[number - 1]
                self.lines[number] = self.finder.chase(self.positions[number], runner)
            self.values[number] = self.lines[number].value
            if self.leads is not None:
                self.leads[number] = self.lines[number].lead

    def _point(self, move: int, better: Line, end: int) -> TurningPoint:
        """A move's loss: the `better` line against the position `end`, which the game reached."""
        turn, reached = int(self.sides[move - 1] * self.sides[end]), self.lines[end]
        return TurningPoint(
            move,
            before=better.value,
            after=turn * reached.value,
            preferred=better.moves[0],
            points_lost=None if self.leads is None else better.lead - turn * reached.lead,
            variation=better.moves,
            seen_at=end if end > move else None,
            runs_ladder=move in self.running,
        )

    def _is_mistake(self, point: TurningPoint) -> bool:
        by_value, by_points = point.before - point.after, point.points_lost or 0
        above_noise = by_value > self.judge.noise or by_points > self.judge.lead_noise
        return point.severity >= 1 and above_noise and self._has_better_move(point)

    def _is_slip(self, point: TurningPoint) -> bool:
        is_costly = (point.points_lost or 0) >= max(SLIP_POINTS, self.judge.lead_noise)
        return is_costly and self._has_better_move(point)

    def _has_better_move(self, point: TurningPoint) -> bool:
        return point.preferred != self.game.moves[point.move - 1] and not self._can_wait(point)

    def _can_wait(self, point: TurningPoint) -> bool:
        """Does the search only want to capture stones that a ladder holds anyway?"""
        preferred = from_vertex(point.preferred, self.game.size)
        is_answered = self.sides[point.move] != self.sides[point.move - 1]
        return bool(is_answered and dead_ladder_moves(self.positions[point.move])[preferred])
