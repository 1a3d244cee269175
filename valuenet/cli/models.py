"""`valuenet models`."""


def models() -> None:
    """List the shipped models, and what each knows."""
    from valuenet.nets.loading import load_model, shipped_models

    facts = [{"Model": name} | load_model(name, "cpu").facts() for name in shipped_models()]
    rows = [list(facts[0]), *(list(each.values()) for each in facts)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print("\nkatago-b7 is KataGo's, for any board, komi and handicap. It is a 3 MB download.")
    print("katago-b6 is older, weaker and faster, and 4 MB.")
