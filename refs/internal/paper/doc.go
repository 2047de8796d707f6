// Package paper finds the papers in a study's folder and tags their versions.
package paper
