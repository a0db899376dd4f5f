"""Help in sections: commands by task, and a command's own options before those that all share."""

from collections.abc import Mapping

import click

SHARED_OPTIONS = {
    "Reading the input": "lang normalise spellings format text_column metadata lemmas annotator "
    "encoding columns sheet decimal skip_bad_lines deduplicate years ngram_layer",
    "Running": "scheduler threads quiet help",
}
TASKS = {
    "Start": "demo index explore",
    "Look up and compare": "profile concordance compare senses similar",
    "Classes of adjectives and nouns": "classes frames report show cluster",
    "Compounds and particle verbs": "compositionality split",
    "Check and export a corpus": "documents annotate pairs cooccurrences",
    "Evaluate, and repeat the papers": "evaluate experiment baseline lsc",
    "Set up": "completion",
}


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {
            p.name or "": record for p in self.get_params(ctx) if (record := p.get_help_record(ctx))
        }
        own = [name for name in records if name not in " ".join(SHARED_OPTIONS.values()).split()]
        _write_sections(formatter, {"Options": " ".join(own), **SHARED_OPTIONS}, records)


class Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        records = {
            name: (name.ljust(width), own.get_short_help_str(100))
            for name, own in self.commands.items()
        }
        _write_sections(formatter, TASKS, records)


def _write_sections(
    formatter: click.HelpFormatter,
    sections: Mapping[str, str],
    records: Mapping[str, tuple[str, str]],
) -> None:
    for title, names in sections.items():
        if rows := [records[name] for name in names.split() if name in records]:
            with formatter.section(title):
                formatter.write_dl(rows)
