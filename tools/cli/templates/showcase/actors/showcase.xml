<!-- A mutator that is on by default. Delete it and its script once your actor has a place in a map or world. -->
<Actor>
  <RulesComponent role="mutator" default="true" title="{name}"/>
  <Showcase actor="{actor}"/>
</Actor>
