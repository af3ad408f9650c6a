<Actor extends="movers/brush" classname="func_breakable func_explosive">
  <Health initial="40" maximum="100000" death_effect="effects/rubble"/>
  <Breakable/>
  <Announcement/>
  <Removal/>
</Actor>
