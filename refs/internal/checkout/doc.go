// Package checkout reads the user's checkout of the code, maintains its ignore files, and makes
// temporary checkouts for reproducing runs.
package checkout
