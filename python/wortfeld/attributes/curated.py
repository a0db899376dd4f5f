"""A model's classes with a user's decisions on top."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from wortfeld.attributes.curation import Assignments
from wortfeld.attributes.partition import DISCARDED, NO_CLASS, Partition
from wortfeld.attributes.senses import Senses
from wortfeld.base.arrays import Ints
from wortfeld.numeric.sparse import largest, row
from wortfeld.numeric.vectors import unit

_NAME_JOINT = "/"


class CuratedPartition(Partition):
    """A word that the user lists has just the classes given. All others stay where they were."""

    def __init__(self, fitted: Partition, assigned: Assignments) -> None:
        self.fitted, self.assigned, numbers = fitted, assigned, fitted.side.numbers
        group_of = _groups(fitted, assigned)
        listed = {
            numbers[w]: [group_of[n] for n in names]
            for w, names in assigned.items()
            if w in numbers
        }
        # A row that repeats the model's class leaves the word's other senses as they are.
        self._moved = [w for w, groups in listed.items() if groups != [fitted.labels[w]]]
        stays = fitted.labels != NO_CLASS
        stays[self._moved] = False
        added = np.array([(w, g) for w in self._moved for g in listed[w]], dtype=np.int64).reshape(
            -1, 2
        )
        words = np.concatenate([np.flatnonzero(stays), added[:, 0]])
        groups = np.concatenate([fitted.labels[stays], added[:, 1]])
        super().__init__(fitted.side, words, groups, {g: name for name, g in group_of.items()})

    def classes_of(self, word: str) -> list[str]:
        return self.assigned[word] if word in self.assigned else super().classes_of(word)

    @property
    def strangers(self) -> Mapping[str, list[str]]:
        return {w: names for w, names in self.assigned.items() if w not in self.side.numbers}

    def reason(self, word: int) -> str | None:
        is_discarded = self.assigned.get(self.side.words[word]) == []
        return DISCARDED if is_discarded else super().reason(word)

    def senses(self, fitted: Senses) -> Senses:
        """A sense in its word's class goes with the word, and any other with most of its class."""
        follows = (fitted.labels == self.fitted.labels[fitted.words]) | np.isin(
            fitted.words, self._moved
        )
        labels = np.where(follows, self.labels[fitted.words], self._heirs()[fitted.labels])
        senses = fitted.under(self, labels)
        for word in self._moved:
            if len(names := self.classes_of(self.side.words[word])) > 1:
                self._share_out(senses, word, np.array([self.label_of_name[n] for n in names]))
        return senses

    def _heirs(self) -> Ints:
        """For each fitted class, the one that has most of its members now; last, no class."""
        heirs = np.full(len(self.fitted) + 1, NO_CLASS)
        shared = self.fitted.membership @ self.membership.T
        if shared.nnz:
            heirs[:-1] = np.where(np.diff(shared.indptr) > 0, shared.argmax(axis=1), NO_CLASS)
        return heirs

    def _share_out(self, senses: Senses, word: int, labels: Ints) -> None:
        """Each pair goes to that one of a word's classes whose other members like its partner."""
        pairs, members = senses.pairs_of_word(word), self.membership[labels]
        members.data[members.indices == word] = 0
        used = np.unique(members.indices)
        votes = members[:, used] @ self.side.associations[used].sqrt()
        fondness = (
            votes[:, senses.pair_partners[pairs]].toarray()
            / np.sqrt(votes.sum(axis=1) + 1)[:, None]
        )
        senses.pair_labels[pairs] = chosen = labels[fondness.argmax(axis=0)]
        for sense in senses.of_word(word):
            uses = senses.pair_counts[pairs] * (senses.pair_senses[pairs] == sense)
            senses.labels[sense] = max(labels, key=lambda label: uses[chosen == label].sum())


def suggestions(classes: Partition, label: int, count: int) -> list[tuple[int, float]]:
    """The words most like a class, of which the user has not yet decided, with their likeness."""
    side, (members, weights) = classes.side, row(classes.weighted_membership, label)
    centre = unit(np.einsum("i,ij->j", weights, side.vectors[members]))
    likeness = np.einsum("ij,j->i", side.vectors, centre) * classes.reliabilities
    decided = classes.assigned if isinstance(classes, CuratedPartition) else {}
    likeness[[*members, *(side.numbers[w] for w in decided if w in side.numbers)]] = 0
    return [(word, round(float(likeness[word]), 2)) for word in largest(likeness, count).tolist()]


def _groups(fitted: Partition, assigned: Assignments) -> dict[str, int]:
    """The fitted class that each of the user's names stands for, or else a new number."""
    names = dict.fromkeys(name for own in assigned.values() for name in own)
    groups = {name: fitted.label_of_name[name] for name in names if name in fitted.label_of_name}
    taken = set(groups.values())
    for number, name in enumerate(names, start=len(fitted)):
        if name not in groups:
            label = _named_by_words(fitted, name, assigned)
            groups[name] = number if label == NO_CLASS or label in taken else label
            taken.add(groups[name])
    return groups


def _named_by_words(fitted: Partition, name: str, assigned: Assignments) -> int:
    """A name such as `heiß/warm/kalt`, from an earlier model, means the class that has most of
    these words now."""
    words, numbers = name.split(_NAME_JOINT), fitted.side.numbers
    free = [word for word in words if word in numbers and word not in assigned]
    votes = Counter(int(fitted.labels[numbers[word]]) for word in free)
    return next((label for label, n in votes.items() if n > max(len(words) / 2, 1)), NO_CLASS)
