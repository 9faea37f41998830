from voice_director.direction.acts import Control, Direction, DrawBox, Move, Perform
from voice_director.direction.awaiting_marks import AFTER, PATIENCE, Pointing, Request

WALK, BOX = Direction(Move("walk")), Direction(DrawBox())


def asked(*requests, rested=None):
    pointing = Pointing(lambda moment: rested)
    for request in requests:
        pointing.ask(request)
    return pointing


def test_here_takes_a_click_before_during_or_after_the_phrase():
    for moment in (8, 10.5, 11.8):
        pointing = asked(Request(WALK, 1, 10, 11), rested=(9, 9))
        pointing.point(moment, ((1, 2),))
        assert pointing.next_ready(max(moment, 11.4)).marks == ((1, 2),)


def test_with_no_fresh_click_here_is_where_the_pointer_rests():
    pointing = asked(Request(WALK, 1, 10, 11), rested=(9, 9))
    pointing.point(2, ((1, 2),))
    assert pointing.next_ready(11.4) is None
    assert pointing.next_ready(11 + AFTER).marks == ((9, 9),)


def test_several_heres_take_clicks_in_order_and_what_follows_waits():
    applaud = Direction(Perform("applaud"))
    pointing = asked(Request(WALK, 1, 10, 11), Request(WALK, 1, 11, 12), Request(applaud, 0, 12, 13))
    assert pointing.next_ready(11) is None
    pointing.point(10.8, ((1, 1),))
    pointing.point(11.9, ((2, 2),))
    assert [pointing.next_ready(13.4).marks for _ in range(3)] == [((1, 1),), ((2, 2),), ()]


def test_a_second_click_corrects_the_first():
    pointing = asked(Request(WALK, 1, 10, 11))
    pointing.point(9, ((1, 1),))
    pointing.point(10, ((2, 2),))
    assert pointing.next_ready(11.4).marks == ((2, 2),) and not pointing.clicks(0)


def test_a_box_takes_a_drag_and_more_drags_follow_until_something_is_said():
    pointing, corners = asked(Request(BOX, 2, 10, 11), rested=(9, 9)), ((0, 0), (1, 1))
    assert pointing.next_ready(15) is None
    pointing.point(16, corners)
    assert pointing.next_ready(16).marks == pointing.box_drawn(corners).marks == corners
    pointing.ask(Request(Direction(Control("box finished")), 0, 17, 18))
    pointing.next_ready(18)
    assert pointing.box_drawn(corners) is None


def test_a_phrase_with_nothing_pointed_at_gives_up_but_a_button_waits():
    assert asked(Request(WALK, 1, 10, 11)).next_ready(11 + PATIENCE).marks == ()
    assert asked(Request(WALK, 1, 10), rested=(9, 9)).next_ready(1000) is None


def test_undo_calls_off_a_phrase_that_is_still_waiting():
    pointing = asked(Request(BOX, 2, 10, 11))
    assert not pointing.ask(Request(Direction(Control("undo")), 0, 12, 13)) and not pointing.requests
