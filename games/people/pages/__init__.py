"""The pages, a module to a topic. The logic that they share with the API is one level up."""
