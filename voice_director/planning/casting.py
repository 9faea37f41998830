"""Who plays each role. A take speaks of roles, and a plan of the armatures that play them."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..base.errors import DirectorError
from ..direction.acts import Direction
from ..language.grammar.grammar import load_grammar
from ..language.renaming import ACTOR_FIELDS, names_used, renamed
from ..world.scenery import Scenery


@dataclass(frozen=True)
class Casting:
    players: dict[str, str]  # role -> armature, or the role's own name for a mannequin
    unfit: dict[str, str]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, scenery: Scenery, chosen: Iterable[tuple[str, str]] = ()) -> "Casting":
        """Numbered roles that are not `chosen` go to the scene's free humanoids in order, and then to mannequins."""
        players, notes = {}, []
        for role, actor in dict(chosen).items():
            if actor in scenery.unfit:
                raise DirectorError(f'"{actor}" cannot play {role}: {scenery.unfit[actor]}')
            if actor in scenery.roles or actor == role:
                players[role] = actor
            else:
                notes.append(f'{role} was cast with "{actor}", which is not in the scene.')
        numbered = numbered_roles()
        for role in numbered:
            if role in scenery.roles and role not in players.values():
                players.setdefault(role, role)
        free = [name for name in scenery.roles if name not in players.values() and name not in numbered]
        vacant = [role for role in numbered if role not in players and role not in scenery.mannequins]
        players |= zip(vacant, free, strict=False)
        if not scenery.roles and not scenery.mannequins:
            notes += [f'"{name}" cannot be directed: {cause}.' for name, cause in scenery.unfit.items()]
        order = [*(role for role in numbered if role in players), *players]
        return cls({role: players[role] for role in order}, scenery.unfit, tuple(notes))

    def player(self, role: str) -> str:
        actor = self.players.get(role, role)
        if actor in self.unfit:
            raise DirectorError(f'"{actor}" cannot be directed: {self.unfit[actor]}')
        return actor

    def played(self, direction: Direction) -> Direction:
        """With players in the place of roles."""
        roles = [*names_used(direction, ACTOR_FIELDS).values(), *getattr(direction.act, "others", ())]
        return renamed(
            direction, {role: self.player(role) for role in roles if self.player(role) != role}, ACTOR_FIELDS
        )


def numbered_roles() -> list[str]:
    """ "Character One", "Character Two" and so on."""
    return list(load_grammar().book.built_in_actors)
