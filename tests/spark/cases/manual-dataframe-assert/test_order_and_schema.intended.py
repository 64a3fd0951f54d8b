result = {"equal": True, "another value": False, "another order": True, "another type": False}
