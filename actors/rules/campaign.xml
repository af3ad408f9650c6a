<Actor extends="rules/mode">
  <RulesComponent title="Campaign" description="From level to level, with a save at each checkpoint"/>
  <MapEntities gametypes="single" unless="notsingle" quake_flag="512"/>
  <Match score="kills" tallies="secrets, deaths" score_limit="0" time_limit="0s"/>
  <Campaign/>
  <Sequence>
    <Step time="2s"/>
  </Sequence>
</Actor>
