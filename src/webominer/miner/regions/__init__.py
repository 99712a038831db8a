"""The tuple types other than Product, each classified by an accepting path of its automaton."""
