<Patch actor="base:players/player">
  <Visor cloak_time="12s"/>
  <HeatVision/>
  <Cloak bend="0.03"/>
</Patch>
