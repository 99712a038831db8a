"""An automaton as text, or as DOT for Graphviz."""

import json

from webominer.automata.cardinalities import cardinalities
from webominer.automata.nfa import START, Automaton, Row


def as_text(automaton: Automaton) -> str:
    skipping = "every state may skip an object" if automaton.skips else "no skip edges"
    sizes = f"{len(automaton.edges)} states, {sum(1 for _ in automaton.transitions())} edges"
    width = max((len(row.name) for row in automaton.rows), default=0)
    lines = [f"{automaton.name}: {sizes}; {skipping}", "", "Rows"]
    lines += [f"  {row.name:{width}}  {row.pattern}{_costs(row)}" for row in automaton.rows]
    lines += ["", "Roles", *(f"  {role} {count}" for role, count in cardinalities(automaton).items())]
    lines += ["", f"States (q{START} is the start)"]
    for state, edges in enumerate(automaton.edges):
        parts = [f"{role} -> {' '.join(f'q{target}' for target in targets)}" for role, targets in edges.items()]
        if state in automaton.finals:
            penalty, row = automaton.finals[state]
            parts.append(f"final ({row.name}{f', penalty {penalty:g}' if penalty else ''})")
        lines.append(f"  q{state:<4}{', '.join(parts)}".rstrip())
    return "\n".join(lines)


def _costs(row: Row) -> str:
    costs = [f"penalty {row.penalty:g}"] * bool(row.penalty)
    costs += [f"{cost:g} without {role}" for role, cost in row.absent.items()]
    return f"  [{', '.join(costs)}]" if costs else ""


def as_dot(automaton: Automaton) -> str:
    """Skip edges would be a loop on every state, so the caption stands for them."""
    caption = automaton.name + (" (every state may skip an object)" if automaton.skips else "")
    lines = [f"digraph {json.dumps(automaton.name)} {{", f"  rankdir=LR; label={json.dumps(caption)};"]
    lines += ["  node [shape=circle];", "  start [shape=point];", f"  start -> q{START};"]
    for state, (penalty, _) in sorted(automaton.finals.items()):
        cost = f', xlabel="-{penalty:g}"' if penalty else ""
        lines.append(f"  q{state} [shape=doublecircle{cost}];")
    lines += [f'  q{state} -> q{target} [label="{role}"];' for state, role, target in automaton.transitions()]
    return "\n".join([*lines, "}"])
