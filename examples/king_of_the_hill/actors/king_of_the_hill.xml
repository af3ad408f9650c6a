<Actor extends="base:rules/mode">
  <RulesComponent title="King of the hill" description="Hold the hill alone to score" default="true"/>
  <Match score="points" score_limit="100" time_limit="900s" tallies="points, frags, deaths"/>
  <KingOfTheHill hill="hill" move_every="40s"/>
</Actor>
