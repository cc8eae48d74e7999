"""Running a LangGraph graph as an Agent: building it, invoking it, saving it and making it wait."""
