<World name="Number codes">
  <StaticActors>
    <Actor resource="actors\level.xml"/>
  </StaticActors>
</World>
