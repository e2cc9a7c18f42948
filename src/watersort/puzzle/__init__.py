"""Boards, rules, plans and reasons: the values that every stage passes on. It imports no other part."""
