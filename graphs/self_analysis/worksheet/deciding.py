"""The end of a worksheet turn: the step is over when no slot is left to ask about."""

from graphs.self_analysis.cards.card import closed
from graphs.self_analysis.cards.revising import revised
from graphs.self_analysis.situation import Finish, Stay
from graphs.self_analysis.worksheet.reading import Reading


def after_worksheet(reading: Reading) -> Stay | Finish:
    page = reading.page
    if reading.ask_again:
        return Stay(page.card(), reading.ask_again)
    if page.is_picking or page.pending:
        return Stay(page.card(), page.ask())
    step = page.step
    return Finish(closed(revised(step, page.card(), step.card.tidied(page.chat))))
