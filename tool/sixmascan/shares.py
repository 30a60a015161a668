"""Wording a model's expected recall or precision, the same wherever it is shown."""


def rough_percent(share: float) -> str:
    """It was measured on a sample, so it gets two digits. It is never rounded to none or to all."""
    if share < 0.001:
        return "under 0.1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.1%}" if share < 0.0995 else f"{share:.0%}"
