package decision

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"claimset/git-claimset/canon"
)

// A number is a Python number: an exact integer if bigInt is set, else a double.
type number struct {
	bigInt *big.Int
	float  float64
}

func numberOf(v canon.Value) number {
	if v.IsInt() {
		n, _ := new(big.Int).SetString(string(v), 10)
		return integer(n)
	}
	f, _ := v.Float()
	return number{float: f}
}

func integer(n *big.Int) number {
	f, _ := n.Float64()
	return number{n, f}
}

func fromBool(b bool) number {
	if b {
		return integer(big.NewInt(1))
	}
	return integer(new(big.Int))
}

func (n number) isTrue() bool { return n.float != 0 }

func (n number) exact() *big.Float {
	if n.bigInt != nil {
		return new(big.Float).SetInt(n.bigInt)
	}
	return big.NewFloat(n.float)
}

// Holds evaluates e with the given numbers for its names.
func (e *Expr) Holds(values canon.Object) (bool, error) {
	n, err := e.eval(values)
	return n.isTrue(), err
}

func (e *Expr) eval(values canon.Object) (number, error) {
	switch e.op {
	case "number":
		return e.literal, nil
	case "name":
		v, ok := values.Lookup(e.name)
		if !ok {
			return number{}, fmt.Errorf("%s has no value", e.name)
		}
		return numberOf(v), nil
	case "compare":
		return e.evalChain(values)
	}
	// "and" and "or" do not short-circuit: an error on either side counts.
	var args [2]number
	for i, operand := range e.operands {
		var err error
		if args[i], err = operand.eval(values); err != nil {
			return number{}, err
		}
	}
	return apply(e.op, args[0], args[1])
}

func (e *Expr) evalChain(values canon.Object) (number, error) {
	left, err := e.operands[0].eval(values)
	for i := 0; i < len(e.relops) && err == nil; i++ {
		var right number
		if right, err = e.operands[i+1].eval(values); err == nil && !compare(e.relops[i], left, right) {
			return fromBool(false), nil
		}
		left = right
	}
	return fromBool(true), err
}

func compare(op string, a, b number) bool {
	if math.IsNaN(a.float) || math.IsNaN(b.float) {
		return op == "!="
	}
	switch order := a.exact().Cmp(b.exact()); {
	case order < 0:
		return op == "<" || op == "<=" || op == "!="
	case order > 0:
		return op == ">" || op == ">=" || op == "!="
	}
	return op == "<=" || op == ">=" || op == "=="
}

func apply(op string, a, b number) (number, error) {
	switch op {
	case "not":
		return fromBool(!a.isTrue()), nil
	case "and":
		return fromBool(a.isTrue() && b.isTrue()), nil
	case "or":
		return fromBool(a.isTrue() || b.isTrue()), nil
	case "neg":
		return apply("-", fromBool(false), a)
	case "abs":
		if a.float < 0 {
			return apply("neg", a, b)
		}
	case "+":
		return arithmetic(a, b, (*big.Int).Add, a.float+b.float), nil
	case "-":
		return arithmetic(a, b, (*big.Int).Sub, a.float-b.float), nil
	case "*":
		return arithmetic(a, b, (*big.Int).Mul, a.float*b.float), nil
	case "/":
		return divide(a, b)
	}
	return a, nil
}

func arithmetic(a, b number, exact func(z, x, y *big.Int) *big.Int, rounded float64) number {
	if a.bigInt == nil || b.bigInt == nil {
		return number{float: rounded}
	}
	return integer(exact(new(big.Int), a.bigInt, b.bigInt))
}

func divide(a, b number) (number, error) {
	if !b.isTrue() {
		return number{}, errors.New("division by zero")
	}
	if a.bigInt == nil || b.bigInt == nil {
		return number{float: a.float / b.float}, nil
	}
	f, _ := new(big.Rat).SetFrac(a.bigInt, b.bigInt).Float64()
	return number{float: f}, nil
}

// Thresholds returns the numbers that e compares the bare name with, where the
// other side can be worked out from the parameters alone.
func (e *Expr) Thresholds(name string, parameters canon.Object) []float64 {
	var found []float64
	for i, operand := range e.operands {
		found = append(found, operand.Thresholds(name, parameters)...)
		if e.op != "compare" || i == 0 {
			continue
		}
		this, other := operand, e.operands[i-1]
		if !this.isNameOrAbs(name) {
			this, other = other, this
		}
		if n, err := other.eval(parameters); err == nil && this.isNameOrAbs(name) {
			found = append(found, n.float)
			if this.op == "abs" {
				found = append(found, -n.float)
			}
		}
	}
	return found
}

// isNameOrAbs reports whether e is name or abs(name).
func (e *Expr) isNameOrAbs(name string) bool {
	return e.name == name || e.op == "abs" && e.operands[0].name == name
}
