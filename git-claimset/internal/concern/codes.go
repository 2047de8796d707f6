package concern

// The codes. docs/audit.md says when each is raised.
const (
	ClaimChanged    Code = "claim_changed"
	PlanChanged     Code = "plan_changed"
	DataDiffers     Code = "data_differs"
	AnswerKnown     Code = "answer_known"
	DataSeen        Code = "data_seen"
	TestedAgain     Code = "tested_again"
	CodeDiffers     Code = "code_differs"
	CommandDiffers  Code = "command_differs"
	ForeignResults  Code = "foreign_results"
	RuleDiffers     Code = "rule_differs"
	FewerUnits      Code = "fewer_units"
	NotReproduced   Code = "not_reproduced"
	OutcomeReplaced Code = "outcome_replaced"
	NoPlannedTest   Code = "no_planned_test"
	Oversight       Code = "oversight"
	Disputed        Code = "disputed"
	OrderUnproven   Code = "order_unproven"
	LostAttempt     Code = "lost_attempt"
	Deviation       Code = "deviation"
	Retracted       Code = "retracted"
	Restarted       Code = "restarted"
	RunFailed       Code = "run_failed"
	Unchecked       Code = "unchecked"
)
