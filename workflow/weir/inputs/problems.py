"""What can be wrong with an input file."""


class InputError(ValueError):
    """A file that the user must mend. The message never holds one of its values."""


def out_of_range(place: str, modulus: int) -> InputError:
    return InputError(f"{place} is out of range: values run from 0 to below the modulus {modulus}")
