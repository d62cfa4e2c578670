"""Draw each student's version of an exercise, and make sure that it can be graded."""

import io
import json
import pickle
from typing import Any

from smotelab.checking import Estimator, Exercise, Function
from smotelab.checking.exercise import Parameters
from smotelab.homework.assignment import Assignment, Variants
from smotelab.homework.catalogue import PRIVATE_MODULE
from smotelab.homework.roster import Student

_MOST_DRAWS = 20


class _InputPickler(pickle.Pickler):
    """Refuses what a student's process could load only along with the solutions."""

    def reducer_override(self, value: Any) -> Any:
        module = str(getattr(value, "__module__", ""))
        if module.startswith((PRIVATE_MODULE, "smotelab.workbook")):
            raise pickle.PicklingError(f"{value!r} is defined beside the solution")
        return NotImplemented


def pickled_probe(exercise: Exercise, parameters: Parameters) -> bytes:
    stream = io.BytesIO()
    try:
        _InputPickler(stream).dump(exercise.probe(parameters))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ValueError(
            f"The inputs of exercise {exercise.name!r} cannot be sent to a student's "
            f"code: {error}. Use data, and objects from installed libraries."
        ) from error
    return stream.getvalue()


class Dealer:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._shared: dict[str, Parameters] = {}

    def deal(self, student: Student) -> Variants:
        variants = {}
        for item in self._assignment.items:
            try:
                parameters = self._parameters(item.exercise, student)
                variant = {
                    "parameters": parameters,
                    "key": item.exercise.key(parameters),
                }
                variants[item.name] = json.loads(json.dumps(variant))
                item.exercise.question(variants[item.name]["parameters"])
            except Exception as error:
                if repr(item.name) in str(error):
                    raise
                problem = f"{type(error).__name__}: {error}"
                raise ValueError(f"Exercise {item.name!r} failed: {problem}") from error
        return variants

    def _parameters(self, exercise: Exercise, student: Student) -> Parameters:
        if isinstance(exercise, Function | Estimator):
            if exercise.name not in self._shared:
                self._shared[exercise.name] = self._hidden_inputs(exercise)
            return self._shared[exercise.name]
        for attempt in range(_MOST_DRAWS):
            seed = self._assignment.seed(exercise.name, student.id, str(attempt))
            parameters = exercise.parameters(seed)
            # The answer to the workbook's own numbers is published. A choice with no
            # numbers is another matter: avoiding one order would skew the letters.
            fields = exercise.fields(parameters)
            if not fields or fields != exercise.fields(exercise.parameters()):
                break
        return parameters

    def _hidden_inputs(self, exercise: Function | Estimator) -> Parameters:
        """Code shows no numbers, so the whole class is judged on the same inputs."""

        def passes(solution: Any, parameters: Parameters) -> bool:
            answer = solution() if isinstance(exercise, Estimator) else solution
            return bool(exercise.judge(answer, parameters))

        for attempt in range(_MOST_DRAWS):
            seed = self._assignment.seed(exercise.name, str(attempt))
            parameters = exercise.parameters(seed)
            pickled_probe(exercise, parameters)
            wrong = [
                at.name for at in exercise.mistakes if passes(at.solution, parameters)
            ]
            if not wrong and passes(exercise.solution, parameters):
                return parameters
        fault = f"accepts the mistake {wrong[0]!r}" if wrong else "refuses its solution"
        raise ValueError(f"Exercise {exercise.name!r} {fault}.")
