from engine.basics import Cancelled as Cancelled, InputError as InputError
