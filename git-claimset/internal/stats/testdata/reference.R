# Answers one question per line of standard input: a name, then lists of numbers, separated by ";".
for (line in readLines("stdin")) {
  parts <- strsplit(line, ";")[[1]]
  x <- lapply(strsplit(parts[-1], " "), as.numeric)
  answer <- switch(parts[1],
    describe = c(mean(x[[1]]), sd(x[[1]])),
    paired = , welch = {
      r <- t.test(x[[1]], x[[2]], paired = parts[1] == "paired", conf.level = x[[3]][1], mu = x[[3]][2])
      c(r$conf.int, r$p.value, r$stderr, r$parameter)
    },
    holm = p.adjust(x[[1]], "holm") < x[[2]],
    power = power.t.test(n = x[[1]][1], delta = x[[1]][2], sig.level = x[[1]][3],
      type = if (x[[1]][4] == 1) "paired" else "two.sample")$power,
    units = max(2, ceiling(power.t.test(power = x[[1]][1], delta = x[[1]][2], sig.level = x[[1]][3],
      type = if (x[[1]][4] == 1) "paired" else "two.sample", tol = 1e-10)$n)))
  cat(sprintf("%.17g", as.numeric(answer)), "\n")
}
