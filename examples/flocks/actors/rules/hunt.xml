<Actor>
  <Hunt camp="-1000 0 0">
    <Flock creature="creatures/ember" count="30" home="-2600 300 0"/>
    <Flock creature="creatures/frost" count="30" home="-2000 2200 0"/>
    <Supply pickup="base:weapons/shotgun"/>
    <Supply pickup="base:weapons/railgun"/>
    <Supply pickup="base:weapons/plasma_gun"/>
    <Supply pickup="base:weapons/rocket_launcher"/>
    <Supply pickup="base:pickups/ammo/bullets"/>
    <Supply pickup="base:pickups/ammo/cells"/>
    <Supply pickup="base:pickups/health/large"/>
    <Supply pickup="base:pickups/armor/combat"/>
  </Hunt>
</Actor>
