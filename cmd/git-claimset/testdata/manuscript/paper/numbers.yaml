loss_sst: {result: RN4, variable: difference in accuracy, where: {dataset: sst2}, percent: true, decimals: 2, absolute: true}
loss_sst_interval: {interval: RN4, variable: difference in accuracy, where: {dataset: sst2}, percent: true, decimals: 2}
verdict_accuracy: {verdict: PL2}
verdict_throughput: {verdict: PL3}
tests_planned: {count: tests}
