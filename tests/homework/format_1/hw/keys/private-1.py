from smotelab.checking import Calculation, Choice, Mistake, Option


def ears(cats):
    return 2 * cats


EARS = Calculation(
    name="ears",
    title="Ears",
    prompt="There are {cats} cats. How many ears?",
    practice={"cats": 3},
    draw=lambda rng: {"cats": rng.integers(10, 100)},
    solution=ears,
    hints=[],
    explanation="Two each.",
    mistakes=[Mistake("counted paws", lambda cats: 4 * cats, "Those are paws.", 0.5)],
)
SOUND = Choice(
    name="sound",
    title="Sound",
    prompt="What do they say?",
    right=Option("Miaow.", "They do."),
    wrong=[Option("Woof.", "That is a dog.")],
    hints=[],
)
