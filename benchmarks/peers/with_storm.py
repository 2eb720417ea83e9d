"""usage: with_storm.py MODEL N exact|float. The models are written in the PRISM language."""

import sys
import tempfile

import stormpy

name, n, exact = sys.argv[1], int(sys.argv[2]), sys.argv[3] == "exact"


def chain():
    text = f"""dtmc module relay
        done: [-1..{n}] init -1; sent: bool; bit: bool;
        [] done = -1 -> 1/2: (done'=0) + 1/2: (done'=0) & (sent'=true) & (bit'=true);
        [] done >= 0 & done < {n} -> 1/10: (done'=done+1) & (bit'=!bit) + 9/10: (done'=done+1);
        [] done = {n} -> true;
    endmodule"""
    return text, f"P=? [F done={n} & bit=sent]"


def schelling():
    """Storm has no nested inference, so this is flattened by hand: all 2n choices must agree."""
    text = f"""dtmc module meeting
        made: [0..{2 * n}]; quiet: bool; missed: bool;
        [] made = 0 -> 11/20: (made'=1) + 9/20: (made'=1) & (quiet'=true);
        [] made > 0 & made < {2 * n} & !missed -> (quiet ? 9/20 : 11/20): (made'=made+1)
            + (quiet ? 11/20 : 9/20): (missed'=true) & (made'=1) & (quiet'=false);
        [] made = {2 * n} | missed -> true;
    endmodule"""
    return text, f"P=? [F made={2 * n} & quiet || F made={2 * n}]"


def mdp():
    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]

    def updates(wanted):
        for dx, dy in steps:
            moved = f"(x'=max(0, min({n - 1}, x+({dx})))) & (y'=max(0, min({n - 1}, y+({dy}))))"
            share = 17 if (dx, dy) == wanted else 1
            yield f"{19 * share}/400: {moved} + {share}/400: {moved} & (over'=true)"

    commands = "".join(f"[] !over -> {' + '.join(updates(step))};" for step in steps)
    text = (
        f"mdp module grid x: [0..{n - 1}]; y: [0..{n - 1}]; over: bool; {commands} [] over -> true; endmodule"
    )
    return text, f"Pmax=? [F over & x={n - 1} & y={n - 1}]"


def tiger():
    """Rewards are costs of 10 less the reward, and the discount is a chance of skipping to the end."""
    on, skip = "(time'=time+1)", f"1/20: (time'={n}) & (sound'=0) & (side'=0)"
    anew = " + ".join(f"19/40: {on} & (sound'=0) & (side'={side})" for side in (0, 1))
    alive = f"time >= 0 & time < {n}"
    text = f"""pomdp observables time, sound endobservables
    module doors
        time: [-1..{n}] init -1; side: [0..1]; sound: [0..2];
        [hide] time = -1 -> 1/2: (time'=0) + 1/2: (time'=0) & (side'=1);
        [listen] {alive} -> 323/400: {on} & (sound'=1+side) + 57/400: {on} & (sound'=2-side) + {skip};
        [open0] {alive} -> {anew} + {skip};
        [open1] {alive} -> {anew} + {skip};
        [rest] time = {n} -> true;
    endmodule
    label "over" = time = {n};
    rewards [listen] true: 11; [open0] side = 0: 110; [open1] side = 1: 110; endrewards"""
    return text, 'Rmin=? [F "over"]'


text, question = {"chain": chain, "schelling": schelling, "mdp": mdp, "tiger": tiger}[name]()
with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
    file.write(text)
    file.flush()
    program = stormpy.parse_prism_program(file.name)
formula = stormpy.parse_property(question, program)
if name == "tiger":
    import stormpy.pomdp

    options = stormpy.BuilderOptions([formula.get_raw_formula()])
    options.set_build_choice_labels()
    cost = stormpy.pomdp.verify_with_belief_unfolding(
        stormpy.build_model[float](program, options=options), formula
    )
    print(200 * (1 - 0.95**n) - float(cost.value))
else:
    model = stormpy.build_model[stormpy.Rational if exact else float](program, formula)
    result = stormpy.model_checking(model, formula, only_initial_states=True)
    print(float(result.get_value(next(iter(model.initial_states)))))
