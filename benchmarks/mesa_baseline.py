"""The same model written plainly in Mesa, with the same stopping rule."""

import mesa


class Shopper(mesa.Agent):
    def __init__(self, model, taste, attraction):
        super().__init__(model)
        self.taste, self.attraction = taste, attraction

    def choose(self):
        self.buys = self.attraction >= 0

    def target(self):
        model = self.model
        weight = 1 if self.buys else model.rule.nonbuyer_weight
        if model.rule.estimates == "fraction":
            return model.delta + self.taste + weight * model.j * model.eta
        return weight * (model.delta + self.taste + model.j * model.eta)

    def learn(self):
        self.attraction += self.model.rule.learning_rate * (self.target() - self.attraction)


class Crowd(mesa.Model):
    def __init__(self, j, delta, rule, tastes, attractions):
        super().__init__()
        self.j, self.delta, self.rule = j, delta, rule
        for taste, attraction in zip(tastes, attractions, strict=True):
            Shopper(self, taste, attraction)

    def step(self):
        self.agents.do("choose")
        self.eta = sum(agent.buys for agent in self.agents) / len(self.agents)
        self.running = any((agent.target() > 0) != agent.buys for agent in self.agents)
        if self.running:
            self.agents.do("learn")
