# The long day with no pause at all, so that nothing can be done while the user is away.
nonstop: longday
