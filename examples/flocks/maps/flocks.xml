<World name="The hunt">
  <StaticActors>
    <Actor resource="actors/scenery/hills.xml"/>
    <Actor resource="actors/scenery/lake.xml"/>
    <Actor resource="actors/scenery/sky.xml"/>
    <Actor resource="actors/rules/hunt.xml"/>
  </StaticActors>
</World>
