"""The scene as it plays, made into boards, animatics and edit lists."""
