a: &x [1, {b: "c"}]
d: *x
title: >-
  folded
  text
